"""A load test as a locustfile, for more load than one machine can make.

Whatever a user wrote enters the source only through `repr`, also in a comment.
"""
