"""Runs a command under caps on memory and CPU time, which sanitized builds cannot bear."""

import resource

MIB = 1 << 20
MEMORY_BYTES, CPU_SECONDS = 1024 * MIB, 8


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def capped(command, *arguments, status=0):
    # Threads reserve address space by the number of cores.
    environment = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return command(*arguments, status=status, env=environment, preexec_fn=cap)
