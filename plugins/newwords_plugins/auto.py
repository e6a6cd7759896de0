from newwords.discovery.mining import Ranking, Search
from newwords_plugins import apriori, entropy


def mine(search: Search) -> Ranking:
    if search.options.unit == "token":
        return entropy.mine(search)
    table = apriori.mine(search).table
    return Ranking(table.rows(table["count"] >= search.min_count), 0.5)
