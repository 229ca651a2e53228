//! What a mode that is chosen at run time keeps besides its cipher.

use super::cipher::{AnyCipher, Keys};
use crate::backend::Backend;
use crate::engine::{Direction, HashKey};
use crate::key::Encrypt;
use crate::mode::Mode;
use crate::modes::adiantum::AdiantumKeys;
use crate::modes::gcm::{GcmKey, XaesKey};
use crate::modes::hctr2::Hctr2Keys;
use crate::modes::shared::Register;
use crate::modes::xts::{XtsKeys, are_same};

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box them on")]
pub enum Subkeys {
    None,
    Gcm(HashKey),
    Xaes(Register<[u8; 16]>),
    Hctr2(Hctr2Keys),
    Adiantum(AdiantumKeys),
    Xts(TweakKeys),
}

/// XTS's second key. It only encrypts, and on the first one's backend.
#[derive(Clone)]
pub struct TweakKeys {
    keys: Keys,
    equal_the_first: bool,
}

impl Subkeys {
    /// Out of line, so that any temporary is gone before the key schedule needs the stack.
    #[inline(never)]
    fn put_blank(&mut self, mode: Mode, backend: Backend) {
        match mode {
            Mode::Gcm => *self = Self::Gcm(HashKey::ZERO),
            Mode::XaesGcm => *self = Self::Xaes(Register([0; 16])),
            Mode::Hctr2 => *self = Self::Hctr2(Hctr2Keys::BLANK),
            Mode::Adiantum | Mode::Adiantum20 => {
                let rounds = if mode == Mode::Adiantum { 12 } else { 20 };
                *self = Self::Adiantum(AdiantumKeys::blank(backend, rounds));
            }
            Mode::Xts => {
                *self = Self::Xts(TweakKeys { keys: Keys::empty(), equal_the_first: false })
            }
            _ => {}
        }
    }

    /// Fills these and a blank cipher. Returns whether the halves of an XTS key are equal.
    pub fn set(&mut self, mode: Mode, cipher: &mut AnyCipher, key: &[u8]) -> bool {
        self.put_blank(mode, cipher.backend());
        let (key, tweak_key) = key.split_at(cipher.info().key_len());
        if !matches!(self, Self::Adiantum(_)) {
            cipher.set_key(key, mode.decrypts_blocks());
        }
        match self {
            Self::None => {}
            Self::Gcm(hash_key) => GcmKey::prepare(cipher.forward(), hash_key, usize::MAX),
            Self::Xaes(subkey) => XaesKey::prepare(cipher.forward(), subkey),
            Self::Hctr2(keys) => keys.prepare(cipher.forward()),
            Self::Adiantum(keys) => keys.derive(key, |key| cipher.set_key(key, true)),
            Self::Xts(tweak) => {
                let round_keys = tweak.keys.0.zeroed(cipher.info().round_keys_len());
                cipher.choice.expand_key(tweak_key, round_keys, &mut []);
                tweak.equal_the_first = are_same(key, tweak_key);
                return tweak.equal_the_first;
            }
        }
        false
    }
}

impl TweakKeys {
    #[inline]
    pub fn beside<'a>(&'a self, first: &'a AnyCipher) -> XtsKeys<'a> {
        let tweak = Direction { choice: &first.choice, keys: self.keys.0.as_slice() };
        XtsKeys { tweak, are_equal: self.equal_the_first }
    }
}
