"""One page of charts over the views: queries, then cards, then HTML."""
