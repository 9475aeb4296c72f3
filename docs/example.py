"""From arrays to communities, through libcoterie.

python3 example.py [PATH/libcoterie.so.2]
"""

import sys
from ctypes import (
    CDLL,
    POINTER,
    Structure,
    byref,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any


def struct(**fields: Any) -> Any:
    return type("Struct", (Structure,), {"_fields_": list(fields.items())})


# As in the headers status.h, lists.h, graph.h and community.h.
Error = struct(status=c_int, message=c_char * 1024)
Lists = struct(count=c_uint32, offsets=POINTER(c_uint64), values=POINTER(c_uint32))
Graph = struct(
    vertex_count=c_uint32,
    edge_count=c_uint32,
    names=POINTER(c_char_p),
    other_arrays=c_void_p * 5,
    weight_kind=c_int,
)
Options = struct(method=c_int, paper=c_bool, runs=c_uint32, seed=c_uint64, grain=c_double)
Communities = struct(
    members=Lists, other_arrays=c_void_p * 4, parent_levels=c_uint32, parents=c_void_p
)

library = CDLL(sys.argv[1] if len(sys.argv) > 1 else "libcoterie.so.2")
library.cot_community_defaults.restype = Options


def call(function: Any, *arguments: Any) -> None:
    error = Error()
    if function(*arguments, byref(error)) != 0:
        raise RuntimeError(error.message.decode())


def communities(sources: list[str], targets: list[str], weights: list[float]) -> list[list[str]]:
    count = len(weights)
    ends = [(c_char_p * count)(*map(str.encode, names)) for names in (sources, targets)]
    strengths = (c_double * count)(*weights)
    graph, found, options = Graph(), Communities(), library.cot_community_defaults(False)
    try:
        call(library.cot_graph_from_names, *ends, strengths, c_size_t(count), byref(graph))
        call(library.cot_communities_find, byref(graph), byref(options), byref(found))
        offsets, vertices = found.members.offsets, found.members.values
        return [
            [graph.names[v].decode() for v in vertices[offsets[c] : offsets[c + 1]]]
            for c in range(found.members.count)
        ]
    finally:
        library.cot_communities_free(byref(found))
        library.cot_graph_free(byref(graph))


for genes in communities(
    ["MLH1", "MLH1", "MSH2", "PMS2", "KRAS", "KRAS", "BRAF"],
    ["MSH2", "PMS2", "PMS2", "BRAF", "BRAF", "NRAS", "NRAS"],
    [9, 8, 7, 1, 9, 8, 7],
):
    print(*sorted(genes))
