//! The kernels of 32-bit ARM, which `cargo xtask armv7` keeps as assembly in the folders beside this.

use crate::arch::{Hardware, Shuffles};
use crate::ciphers::aes::AesShape;
#[cfg(any(feature = "rijndael", feature = "research"))]
use crate::ciphers::rijndael::{Rijndael192Shape, Rijndael256Shape};
#[cfg(feature = "research")]
use crate::ciphers::{aes512::Aes512Shape, bmc::*};
use crate::kernels::fused;
use crate::kernels::hash::{Absorb, RaisePowers};
#[cfg(feature = "seed")]
use crate::kernels::seed::vector as seed;
use crate::kernels::vector::{
    Blocks, CbcEncrypt, any_shape, key_schedule, shuffled_keys, sliced::Sliced,
};
use crate::kernels::{DECRYPT, ENCRYPT};
use crate::modes;
use crate::modes::shared::counter_kernels::{Ctr, LittleEndianCtr};
use crate::modes::shared::feedback_kernels::{CBC, CFB, FeedbackDecrypt, OFB, Serial};

macro_rules! on_both {
    ($($kernels:tt)*) => {
        assembled! { Shuffles in "neon": $($kernels)* }
        assembled! { Hardware in "armv8": $($kernels)* }
    };
}

on_both! {
    "expand_key"[0] = key_schedule::ExpandKey;
    "hash"[1] = &mut Absorb<'a>;
    "hash_keys"[2] = RaisePowers<'a>;
    #[cfg(feature = "seed")] "seed"[0] = seed::Blocks;
    #[cfg(feature = "seed")] "seed_keys"[0] = seed::FinishKeys;
    #[cfg(any(feature = "rijndael", feature = "research"))]
    "rijndael192_encrypt"[0] = Blocks<Rijndael192Shape, ENCRYPT>;
    #[cfg(any(feature = "rijndael", feature = "research"))]
    "rijndael192_decrypt"[0] = Blocks<Rijndael192Shape, DECRYPT>;
    #[cfg(any(feature = "rijndael", feature = "research"))]
    "rijndael256_encrypt"[0] = Blocks<Rijndael256Shape, ENCRYPT>;
    #[cfg(any(feature = "rijndael", feature = "research"))]
    "rijndael256_decrypt"[0] = Blocks<Rijndael256Shape, DECRYPT>;
    #[cfg(feature = "research")] "bmc128_encrypt"[0] = Blocks<Bmc128Shape, ENCRYPT>;
    #[cfg(feature = "research")] "bmc128_decrypt"[0] = Blocks<Bmc128Shape, DECRYPT>;
    #[cfg(feature = "research")] "bmc192_encrypt"[0] = Blocks<Bmc192Shape, ENCRYPT>;
    #[cfg(feature = "research")] "bmc192_decrypt"[0] = Blocks<Bmc192Shape, DECRYPT>;
    #[cfg(feature = "research")] "bmc256_encrypt"[0] = Blocks<Bmc256Shape, ENCRYPT>;
    #[cfg(feature = "research")] "bmc256_decrypt"[0] = Blocks<Bmc256Shape, DECRYPT>;
    #[cfg(feature = "research")] "aes512_encrypt"[0] = Blocks<Aes512Shape, ENCRYPT>;
    #[cfg(feature = "research")] "aes512_decrypt"[0] = Blocks<Aes512Shape, DECRYPT>;
}

assembled! {
    Shuffles in "neon":
    "aes_encrypt"[0] = Blocks<AesShape, ENCRYPT>;
    "aes_decrypt"[0] = Blocks<AesShape, DECRYPT>;
    "aes_sliced_encrypt"[2] = Sliced<'a, AesShape, ENCRYPT>;
    "aes_sliced_decrypt"[2] = Sliced<'a, AesShape, DECRYPT>;
    #[cfg(feature = "research")] "bmc128_sliced_encrypt"[2] = Sliced<'a, Bmc128Shape, ENCRYPT>;
    #[cfg(feature = "research")] "bmc128_sliced_decrypt"[2] = Sliced<'a, Bmc128Shape, DECRYPT>;
    "any_shape_encrypt"[1] = any_shape::AnyShape<'a, ENCRYPT>;
    "any_shape_decrypt"[1] = any_shape::AnyShape<'a, DECRYPT>;
    "forward_keys"[0] = shuffled_keys::ForwardKeys;
    "inverse_keys"[0] = shuffled_keys::InverseKeys;
    "aes_cbc_encrypt"[1] = CbcEncrypt<'a>;
    #[cfg(feature = "adiantum")] "chacha"[2] = modes::adiantum::chacha::ChaCha<'a>;
    #[cfg(feature = "adiantum")] "nh"[3] = modes::adiantum::nh::Nh<'a>;
}

assembled! {
    Hardware in "armv8":
    "invert_keys"[0] = fused::InvertKeys;
    "ecb_encrypt"[0] = fused::Ecb<ENCRYPT>;
    "ecb_decrypt"[0] = fused::Ecb<DECRYPT>;
    #[cfg(feature = "xts")] "xts_encrypt"[1] = modes::xts::kernel::Xts<'a, ENCRYPT>;
    #[cfg(feature = "xts")] "xts_decrypt"[1] = modes::xts::kernel::Xts<'a, DECRYPT>;
    "cbc_encrypt"[1] = Serial<'a, CBC>;
    "cbc_decrypt"[1] = FeedbackDecrypt<'a, CBC>;
    "cfb_encrypt"[1] = Serial<'a, CFB>;
    "cfb_decrypt"[1] = FeedbackDecrypt<'a, CFB>;
    "ofb"[1] = Serial<'a, OFB>;
    "ctr"[2] = Ctr<'a>;
    "ctr_little_endian"[2] = LittleEndianCtr<'a>;
}
