target datalayout = "e-p:64:12" ; error: "p:64:12" is not a valid part of a data layout
