//! Hash-consed bit-vector terms, with rewriting and concrete evaluation.
