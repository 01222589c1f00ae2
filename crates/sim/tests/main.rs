mod libc;
mod machine;
mod rows;
mod runtime;
mod support;
