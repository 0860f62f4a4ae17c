"""From a graph to scored translations: the methods, and what runs them."""
