// The interface in English and Chinese. In English, {n|one|many} is chosen by the number n.

const TEXT = {
  language: ["中文", "English"],
  languageHelp: ["Switch to Chinese", "切换到英文"],
  help: ["Keys", "快捷键"],
  helpTitle: ["Keyboard", "快捷键"],
  close: ["Close", "关闭"],
  cancel: ["Cancel", "取消"],
  save: ["Save", "保存"],
  loading: ["Loading…", "加载中…"],

  accept: ["Accept", "接受"],
  reject: ["Reject", "拒绝"],
  correct: ["Correct", "修正"],
  clear: ["Clear", "待定"],
  clearHelp: ["Leave undecided", "改回待定"],
  scrollDown: ["Scroll the contexts down", "向下滚动上下文"],
  scrollUp: ["Scroll the contexts up", "向上滚动上下文"],
  add: ["Add a word", "添加词语"],
  undo: ["Undo", "撤销"],
  redo: ["Redo", "重做"],
  download: ["Download", "下载"],
  acceptAbove: ["Accept all above", "批量接受"],
  cutHere: ["Put the cut-off at this word", "把阈值设在当前词"],
  next: ["Next word", "下一个词"],
  previous: ["Previous word", "上一个词"],
  nextUndecided: ["Next undecided word", "下一个待定的词"],
  pageDown: ["A page down", "下一页"],
  pageUp: ["A page up", "上一页"],
  first: ["First word", "第一个词"],
  last: ["Last word", "最后一个词"],
  search: ["Search", "搜索"],
  nextSort: ["Sort by the next figure", "换一种排序"],
  reverseSort: ["Reverse the order", "反向排序"],
  showAll: ["Show all", "显示全部"],
  showUndecided: ["Show undecided", "显示待定"],
  showAccepted: ["Show accepted", "显示已接受"],
  showRejected: ["Show rejected", "显示已拒绝"],
  resetFilters: ["Clear the search and filters", "清除搜索和筛选"],

  status: ["Decision", "审核状态"],
  all: ["All", "全部"],
  undecided: ["Undecided", "待定"],
  accepted: ["Accepted", "已接受"],
  rejected: ["Rejected", "已拒绝"],
  corrected: ["Corrected to {word}", "已修正为 {word}"],
  unlisted: ["not in the list", "词表之外"],
  marked: ["marked accepted in the list", "词表中已标为接受"],
  term: ["term", "词组"],
  progress: ["{done} of {total} decided", "已审 {done} / {total}"],
  saved: ["Saved", "已保存"],
  saving: ["Saving…", "保存中…"],
  disconnected: ["Disconnected", "连接已断开"],
  whereSaved: ["Each decision is saved at once in {file}", "每个决定都会立即保存到 {file}"],

  candidates: ["Candidates", "候选词"],
  searchHint: ["Search  /", "搜索  /"],
  sortBy: ["Sort by", "排序"],
  by: ["Sort: {name}", "排序：{name}"],
  rank: ["Rank", "排名"],
  word: ["Word", "词语"],
  score: ["Score", "得分"],
  count: ["Count", "词频"],
  length: ["Length", "长度"],
  kind: ["Kind", "类型"],
  jiebaCut: ["jieba's cut", "jieba 切分"],
  anyKind: ["Words and terms", "词和词组"],
  onlyWords: ["Words only", "仅词"],
  onlyTerms: ["Terms only", "仅词组"],
  anyLength: ["Any length", "任意长度"],
  length2: ["2 characters", "2 字"],
  length3: ["3 characters", "3 字"],
  length4: ["4 characters", "4 字"],
  length5: ["5 or more", "5 字及以上"],
  minCount: ["Min. count", "最低词频"],
  emptyList: ["The list is empty. Press + to add a word.", "词表是空的。按 + 添加词语。"],
  noMatch: [
    "No word matches. Esc clears the filters; + adds a word.",
    "没有符合条件的词。按 Esc 清除筛选，按 + 添加词语。",
  ],
  allDecided: ["Every word is decided. Press D to download the dictionary.", "全部审完了。按 D 下载词典。"],

  plot: ["Score by rank", "得分曲线"],
  plotHint: ["Scores by rank. Click or drag to move the cut-off.", "得分随排名的变化。点击或拖动以调整阈值。"],
  cutoff: ["Cut-off", "阈值"],
  above: [
    "{total} at or above: {accepted} accepted, {rejected} rejected, {undecided} undecided",
    "{total} 个词达到阈值：已接受 {accepted}，已拒绝 {rejected}，待定 {undecided}",
  ],
  lowestScore: ["Lowest score to accept", "接受的最低得分"],
  bulk: [
    "This accepts {n} undecided {n|word|words}, whatever the filters show. Your other decisions stand, and one undo takes it back.",
    "将接受 {n} 个待定的词，不受筛选条件影响。已有的决定保持不变，撤销一次即可恢复。",
  ],

  facts: ["Rank {rank} · score {score} · {n} {n|occurrence|occurrences}", "第 {rank} 名 · 得分 {score} · 出现 {n} 次"],
  unlistedFacts: ["{n} {n|occurrence|occurrences}", "出现 {n} 次"],
  evidence: ["Evidence", "证据"],
  evidenceHint: ["bars: its standing in the list", "条形表示在词表中的相对高低"],
  noEvidence: ["The list gives no evidence for this word.", "词表中没有这个词的证据。"],
  percentile: ["At least as high as for {share} of the list", "不低于词表中 {share} 的词"],
  neighbours: ["Commonest neighbours", "常见左右邻字"],
  left: ["Left", "左邻"],
  right: ["Right", "右邻"],
  wall: ["edge", "边界"],
  wallHint: ["Punctuation, a space, or the start or end of a line", "标点、空格或行首行尾"],
  extendHint: ["Correct to {word}", "修正为 {word}"],
  jiebaCuts: ["jieba, before and after adding this word", "加入这个词前后的 jieba 切分"],
  before: ["Before", "之前"],
  after: ["After", "之后"],
  contexts: ["In context", "上下文"],
  shown: ["{shown} of {n}", "显示 {shown} 处，共 {n} 处"],
  sampled: [" in a sample of {n} characters", "（取自 {n} 字的抽样）"],
  absent: ["It does not occur in the corpus.", "语料中没有出现。"],
  absentFromSample: ["It does not occur in the sample of the corpus.", "语料抽样中没有出现。"],

  correctTitle: ["Correct {word}", "修正“{word}”"],
  stripHint: [
    "← → move the end, Shift ← → the start, ↑ ↓ show another context. Or click a character, or type below.",
    "← → 移动词尾，Shift ← → 移动词首，↑ ↓ 换一处上下文。也可以点击某个字，或在下方输入。",
  ],
  occurs: ["Occurs {n} {n|time|times}.", "出现 {n} 次。"],
  alreadyListed: [" Already listed: {status}.", "已在列表中：{status}。"],

  downloadTitle: ["Download a dictionary", "下载词典"],
  host: ["For", "用于"],
  scope: ["From", "范围"],
  scopeKept: [
    "Everything not rejected, as in newwords export: {accepted} accepted and {undecided} undecided",
    "所有未被拒绝的词（同 newwords export）：已接受 {accepted} 个，待定 {undecided} 个",
  ],
  scopeAccepted: ["Accepted words only: {accepted}", "仅已接受的词：{accepted} 个"],
  exporting: ["Trying the words on the corpus…", "正在用语料检验词条…"],
  exported: ["Downloaded {name}, with {n} {n|entry|entries}.", "已下载 {name}，共 {n} 个词条。"],
  remarks: [" The exporter's notes:", "导出说明："],

  "step.accepted": ["Accepted {word}", "接受“{word}”"],
  "step.rejected": ["Rejected {word}", "拒绝“{word}”"],
  "step.corrected": ["Corrected {word}", "修正“{word}”"],
  "step.cleared": ["Left {word} undecided", "“{word}”改回待定"],
  "step.added": ["Added {word}", "添加“{word}”"],
  "step.acceptedAbove": ["Accepted {n} {n|word|words}", "批量接受 {n} 个词"],
  undone: ["Undone: {step}", "已撤销：{step}"],
  redone: ["Redone: {step}", "已重做：{step}"],
  nothingChanged: ["Nothing to change", "没有需要改动的"],
  noneUndecided: ["No undecided word is left here", "这里已没有待定的词"],
  listChanged: ["The files have changed, and were read again", "文件有更新，已重新读取"],
  offline: [
    "The server is not answering, so nothing more can be saved. Run newwords review again and this page will carry on.",
    "服务器没有响应，暂时无法保存。重新运行 newwords review 后，本页会自动恢复。",
  ],
  otherReview: [
    "Another review now runs at this address. Reload the page to see it.",
    "此地址现在运行的是另一份词表。请刷新页面。",
  ],
  notSaved: ["Not saved: {what}. ", "未保存：{what}。"],

  "evidence.probability": ["Word probability", "成词概率"],
  "evidence.contexts": ["Distinct contexts", "不同上下文数"],
  "evidence.background_count": ["Count in background", "背景语料词频"],
  "evidence.rise": ["Rise", "增幅"],
  "evidence.strict": ["Cut as one word", "整词切出率"],
  "evidence.loose": ["Cut at both ends", "两端切开率"],
  "evidence.cohesion": ["Cohesion", "凝固度"],
  "evidence.left_entropy": ["Left entropy", "左熵"],
  "evidence.right_entropy": ["Right entropy", "右熵"],
};

const STORED_AS = "newwords.language";
let chinese = (localStorage.getItem(STORED_AS) ?? navigator.language).startsWith("zh");

const integers = new Intl.NumberFormat("en");
const figures = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
export const whole = (number) => integers.format(number);
export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

export function figure(number) {
  const size = Math.abs(number);
  if (size >= 1000) return whole(Math.round(number));
  return size > 0 && size < 0.0001 ? number.toExponential(1) : figures.format(number);
}

export const scoreText = (score) =>
  Math.abs(score) >= 0.001 && Math.abs(score) < 10 ? score.toFixed(3) : figure(score);

export function t(key, values = {}) {
  return TEXT[key][Number(chinese)].replace(/\{(\w+)(?:\|(\w+)\|(\w+))?\}/g, (_, name, one, many) => {
    const value = values[name];
    if (one) return value === 1 ? one : many;
    return typeof value === "number" ? whole(value) : value;
  });
}

/** Any miner may name its own evidence. */
export function evidenceName(name) {
  if (`evidence.${name}` in TEXT) return t(`evidence.${name}`);
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** A button's label may be too short to explain its key. */
export const helpText = (command) => t(`${command}Help` in TEXT ? `${command}Help` : command);

export const stepText = ({ action, word, size }) => t(`step.${action}`, { word, n: size });

export function switchLanguage() {
  chinese = !chinese;
  localStorage.setItem(STORED_AS, chinese ? "zh" : "en");
}

export function translatePage() {
  document.documentElement.lang = chinese ? "zh-Hans" : "en";
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = t(node.dataset.text);
  for (const node of document.querySelectorAll("[data-label]")) {
    node.setAttribute("aria-label", t(node.dataset.label));
    if (node instanceof HTMLInputElement) node.placeholder = t(node.dataset.label);
  }
}
