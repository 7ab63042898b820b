"""Tables of origins and destinations, and of the volume between them."""
