"""Virtual boards on a virtual switch, in namespaces with no way to any other network."""
