//! Tests of the real binary. They share one test binary, because linking is slow.
