"""Discovery, segmentation and cleaning on Apache Spark. Importing this package does not import pyspark."""
