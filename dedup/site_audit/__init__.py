"""What only web sites have: canonical pages, redirects, hreflang alternates and fixes."""
