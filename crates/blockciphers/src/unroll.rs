//! Loops that must not survive into machine code. When it optimises for size the compiler unrolls nothing, and an
//! array that a loop indexes lives on the stack: that is slow, and leaves secrets there.

use core::mem::MaybeUninit;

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

/// Builds an array in a kernel. Unlike `core::array::from_fn`, it is sure to be unrolled and inlined, and so to
/// stay in registers and be compiled for the kernel's instruction set. Even `[x; N]` may be a loop.
macro_rules! array {
    ($len:expr, |$index:pat_param| $value:expr) => {
        $crate::unroll::from_fn::<_, { $len }>(
            #[inline(always)]
            |$index: usize| $value,
        )
    };
}

/// As `array!`, for a loop that gives no values. It compiles faster than `unroll!`, but its index is not a constant.
macro_rules! each {
    ($len:expr, |$index:pat_param| $body:expr) => {
        _ = array![$len, |$index| $body]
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

/// The compiler evaluates these once for each length. A `const` block in [`from_fn`] would be evaluated again for
/// each of thousands of closures, which takes minutes.
struct Place<const INDEX: usize, const LEN: usize>;

impl<const INDEX: usize, const LEN: usize> Place<INDEX, LEN> {
    const EXISTS: bool = {
        assert!(LEN <= 16, "array! has at most 16 elements");
        INDEX < LEN
    };
}

#[cfg_attr(not(unoptimised), inline(always))]
#[allow(unsafe_code, reason = "filling the array first would take a loop")]
pub fn from_fn<T: Copy, const N: usize>(mut element: impl FnMut(usize) -> T) -> [T; N] {
    let mut array = MaybeUninit::<[T; N]>::uninit();
    let start = (&raw mut array).cast::<T>();
    macro_rules! fill {
        ($($index:literal)*) => {$(
            if Place::<$index, N>::EXISTS {
                // SAFETY: the index is inside the array.
                unsafe { *start.add($index) = element($index) };
            }
        )*};
    }
    fill!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    // SAFETY: every element was written.
    unsafe { array.assume_init() }
}
