//! Which engines serve a member of the Rijndael family: the one place that checks what kernels need.

use super::{Engine, Engines, rijndael};
#[cfg(any(feature = "rijndael", feature = "research"))]
use crate::ciphers::rijndael::{Rijndael192Shape, Rijndael256Shape};
use crate::ciphers::{Shape, aes::AesShape, same_shape};
#[cfg(feature = "research")]
use crate::ciphers::{aes512::Aes512Shape, bmc};
use crate::kernels::vector::{key_schedule, sliced};
use crate::kernels::{Needs, fused};

/// The engines of a catalogue shape. As statics they are compiled in this crate, with its flags.
struct Compiled {
    needs: &'static [Needs],
    fastest: Engines,
    /// For a cipher that does not meet the needs. Its kernels have none.
    otherwise: &'static Engine,
}

macro_rules! compiled {
    ($shape:ty, $fastest:expr, $needs:expr) => {{
        static FASTEST: Engine = $fastest;
        static FORWARD: Engine = $fastest.forward_only();
        static OTHERWISE: Engine = rijndael::vector::<$shape>();
        static TABLE: Engine = rijndael::table::<$shape>();
        static REFERENCE: Engine = rijndael::reference::<$shape>();
        let (constant_time, forward, table, reference) = (&FASTEST, &FORWARD, &TABLE, &REFERENCE);
        let fastest = Engines { constant_time, forward, table, reference };
        Compiled { needs: &$needs, fastest, otherwise: &OTHERWISE }
    }};
    ($shape:ty) => {
        compiled!($shape, rijndael::vector_keyed::<$shape>(), [key_schedule::NEEDS])
    };
}

/// Shapes are told apart by value, so it does not matter who described one.
const fn compiled<S: Shape>() -> Option<Compiled> {
    if same_shape::<S, AesShape>() {
        const NEEDS: [Needs; 3] = [key_schedule::NEEDS, sliced::NEEDS, fused::NEEDS];
        return Some(compiled!(AesShape, rijndael::AES, NEEDS));
    }
    #[cfg(any(feature = "rijndael", feature = "research"))]
    if same_shape::<S, Rijndael192Shape>() {
        return Some(compiled!(Rijndael192Shape));
    } else if same_shape::<S, Rijndael256Shape>() {
        return Some(compiled!(Rijndael256Shape));
    }
    #[cfg(feature = "research")]
    if same_shape::<S, bmc::Bmc128Shape>() {
        const NEEDS: [Needs; 2] = [key_schedule::NEEDS, sliced::NEEDS];
        return Some(compiled!(bmc::Bmc128Shape, rijndael::sliced::<bmc::Bmc128Shape>(), NEEDS));
    } else if same_shape::<S, bmc::Bmc192Shape>() {
        return Some(compiled!(bmc::Bmc192Shape));
    } else if same_shape::<S, bmc::Bmc256Shape>() {
        return Some(compiled!(bmc::Bmc256Shape));
    } else if same_shape::<S, Aes512Shape>() {
        return Some(compiled!(Aes512Shape, rijndael::vector::<Aes512Shape>(), []));
    }
    None
}

const fn meets(needs: &[Needs], key_len: usize, rounds: usize) -> bool {
    let [first, others @ ..] = needs else { return true };
    rounds >= first.fewest_rounds
        && rounds <= first.most_rounds
        && (!first.even_rounds || rounds.is_multiple_of(2))
        && (!first.key_in_vectors || key_len == 24 || key_len.is_multiple_of(16))
        && meets(others, key_len, rounds)
}

pub const fn engines<S: Shape>(key_len: usize, rounds: usize) -> Engines {
    // Under a constant condition, a catalogue shape's kernels are not compiled a second time.
    if const { compiled::<S>().is_none() } {
        return Engines {
            constant_time: &const { rijndael::any_shape::<S>() },
            forward: &const { rijndael::any_shape::<S>().forward_only() },
            table: &const { rijndael::table::<S>() },
            reference: &const { rijndael::reference::<S>() },
        };
    }
    let Some(Compiled { needs, fastest, otherwise }) = (const { compiled::<S>() }) else {
        unreachable!()
    };
    if meets(needs, key_len, rounds) {
        fastest
    } else {
        Engines { constant_time: otherwise, forward: otherwise, ..fastest }
    }
}
