"""One page over the views: SQL answers every choice that a reader has, and the page's script words and draws them."""
