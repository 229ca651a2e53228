//! Loops that must not survive into machine code.

/// Repeats `$body` with the constant `$index` from 0 up to `$count`. Over 8, it fails to build.
///
/// Shifts and matrix entries differ from row to row. With a constant index they fold away whatever
/// the optimiser's mood, and the branches not taken are never compiled.
macro_rules! unroll {
    ($index:ident in 0..$count:expr => $body:block) => {
        unroll!(@ $index, $count, $body, 0 1 2 3 4 5 6 7)
    };
    (@ $index:ident, $count:expr, $body:block, $($value:literal)*) => {{
        const { assert!(matches!($count, 0..=8), "unroll! repeats at most 8 times") };
        $(
            #[allow(unconditional_panic, arithmetic_overflow, reason = "only past the count")]
            #[allow(clippy::out_of_bounds_indexing, reason = "likewise")]
            #[allow(
                clippy::modulo_one,
                clippy::erasing_op,
                clippy::identity_op,
                clippy::absurd_extreme_comparisons,
                reason = "the same expression serves every index"
            )]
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

/// Builds an array in a kernel. Unlike `core::array::from_fn`, it is sure to be inlined, and so to
/// be compiled for the kernel's instruction set.
macro_rules! array {
    ($len:expr, |$index:pat_param| $value:expr) => {
        $crate::unroll::from_fn::<_, { $len }>(
            #[inline(always)]
            |$index: usize| $value,
        )
    };
}

/// As `array!`, for a vector of the instruction set `$isa` and its blocks.
macro_rules! join {
    ($isa:expr, |$index:pat_param| $block:expr) => {
        $isa.join(
            #[inline(always)]
            |$index: usize| $block,
        )
    };
}

#[cfg_attr(not(unoptimised), inline(always))]
pub fn from_fn<T: Copy, const N: usize>(mut element: impl FnMut(usize) -> T) -> [T; N] {
    let (mut array, mut index) = ([element(0); N], 1);
    while index < N {
        array[index] = element(index);
        index += 1;
    }
    array
}
