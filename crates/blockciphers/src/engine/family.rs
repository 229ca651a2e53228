//! Which engines serve a member of the Rijndael family.

use super::{Engine, Engines, rijndael};
#[cfg(any(feature = "rijndael", feature = "research"))]
use crate::ciphers::rijndael::{Rijndael192Shape, Rijndael256Shape};
use crate::ciphers::{Shape, aes::AesShape, same_shape};
#[cfg(feature = "research")]
use crate::ciphers::{aes512::Aes512Shape, bmc};

/// A catalogue shape's engine, with and without decryption. As statics they are compiled in this crate, with its
/// flags. Shapes are told apart by value, so it does not matter who described one.
const fn compiled<S: Shape>() -> Option<[&'static Engine; 2]> {
    macro_rules! serve {
        ($shape:ty, $engine:expr) => {
            serve!($shape, $engine, $engine)
        };
        ($shape:ty, $engine:expr, $forward:expr) => {
            if same_shape::<S, $shape>() {
                static BOTH_WAYS: Engine = $engine;
                static FORWARD: Engine = $forward.forward_only();
                return Some([&BOTH_WAYS, &FORWARD]);
            }
        };
    }
    serve!(AesShape, rijndael::aes::<true>(), rijndael::aes::<false>());
    #[cfg(any(feature = "rijndael", feature = "research"))]
    {
        serve!(Rijndael192Shape, rijndael::four_rows::<Rijndael192Shape>());
        serve!(Rijndael256Shape, rijndael::four_rows::<Rijndael256Shape>());
    }
    #[cfg(feature = "research")]
    {
        serve!(bmc::Bmc128Shape, rijndael::sliced::<bmc::Bmc128Shape>());
        serve!(bmc::Bmc192Shape, rijndael::four_rows::<bmc::Bmc192Shape>());
        serve!(bmc::Bmc256Shape, rijndael::four_rows::<bmc::Bmc256Shape>());
        serve!(Aes512Shape, rijndael::vector::<Aes512Shape>());
    }
    None
}

/// The engines that are not statics are compiled only by a crate that uses them.
pub const fn engines<S: Shape>() -> Engines {
    let [constant_time, forward] = match compiled::<S>() {
        Some(compiled) => compiled,
        None => [
            &const { rijndael::any_shape::<S>() },
            &const { rijndael::any_shape::<S>().forward_only() },
        ],
    };
    let (table, reference) =
        (&const { rijndael::table::<S>() }, &const { rijndael::reference::<S>() });
    Engines { constant_time, forward, table, reference }
}
