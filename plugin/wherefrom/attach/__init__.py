"""Records which endpoints a collection answers from. retrieve/graph/live/ reads them."""
