"""Every command on inputs of unusual shapes, beside the library that people would otherwise use."""
