# What the trainer calls. It is not installed.
shared_module('probe', 'gradient.c', 'probe.c', dependencies: internals, build_by_default: false)
