//! Loops that must not survive into machine code.

/// Repeats `$body` with the constant `$index` from 0 up to `$count`, which is at most 8.
///
/// Shifts and matrix entries differ from row to row. With a constant index they fold away whatever
/// the optimiser's mood, and the branches not taken are never compiled.
macro_rules! unroll {
    ($index:ident in 0..$count:expr => $body:block) => {
        unroll!(@ $index, $count, $body, 0 1 2 3 4 5 6 7)
    };
    (@ $index:ident, $count:expr, $body:block, $($value:literal)*) => {{
        $(
            #[allow(unconditional_panic, arithmetic_overflow, reason = "only past the count")]
            #[allow(clippy::out_of_bounds_indexing, reason = "likewise")]
            if const { $value < $count } {
                const $index: usize = $value;
                $body
            }
        )*
    }};
}

/// Builds an array in a constant, where `core::array::from_fn` is not yet allowed.
macro_rules! const_array {
    ($zero:expr; $len:expr, |$index:ident| $value:expr) => {{
        let mut array = [$zero; $len];
        let mut $index = 0;
        while $index < $len {
            array[$index] = $value;
            $index += 1;
        }
        array
    }};
}
