//! GCM with a synthetic IV.

use super::shared::{
    Authenticated, Holder, Register, Tag, Transfer, apart, counter, holding, layouts, verify,
    with_tail, withhold,
};
use crate::arch::{Buffers, DataIndependentTiming, whole_block};
use crate::bytes::{array, zero_padded};
use crate::checks::{check_at_most, check_cipher, check_iv_len, check_tag_len};
use crate::engine::{Direction, Forward, HashKey, Hasher};
use crate::error::Error;
use crate::key::Encrypt;
use crate::mode::Mode;

/// The limit of RFC 8452, for the message and for the associated data.
const MAX_LEN: u64 = 1 << 36;

/// Authenticated encryption with AES-GCM-SIV, as in RFC 8452. Nonces have 12 bytes and tags 16.
///
/// Needs the feature `gcm-siv`.
///
/// A repeated nonce gives away only whether two messages were equal. The price is two passes, so a
/// message cannot come in pieces.
///
/// ```
/// use blockciphers::{Aes256Enc, GcmSiv};
///
/// # let (key, nonce) = ([1; 32], [2; 12]);
/// let (siv, mut data) = (GcmSiv::try_new(Aes256Enc::new(&key))?, *b"pay 10");
/// let tag = siv.seal(&nonce, b"", &mut data)?;
/// siv.open(&nonce, b"", &mut data, &tag)?;
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GcmSiv<C> {
    pub(crate) cipher: C,
}

holder!(GcmSiv<C>);

impl<C: Encrypt> GcmSiv<C> {
    /// Takes AES-128 or AES-256, or a reference to one. It is defined for no other cipher.
    ///
    /// # Errors
    /// [`Error::Unsupported`] unless the cipher is an AES that the mode is defined for.
    #[inline]
    pub fn try_new(cipher: C) -> Result<Self, Error> {
        check_cipher(Mode::GcmSiv, 16, cipher.aes_key_len())?;
        holding(&cipher, |cipher| Ok(Self { cipher }))
    }

    /// For a cipher whose type shows that it fits.
    #[cfg(feature = "aead")]
    pub(crate) fn unchecked(cipher: C) -> Self {
        holding(&cipher, |cipher| Self { cipher })
    }

    seal_and_open!(
        12,
        "One key may seal 2⁴⁸ messages of up to 128 MiB, or 2³² of up to 8 GiB, by section 9 of RFC 8452."
    );
}

impl<C: Encrypt> Authenticated for GcmSiv<C> {
    fn tag_len(&self) -> usize {
        16
    }

    fn seal_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: Buffers,
    ) -> Result<Tag, Error> {
        apply(self.cipher.forward(), nonce, associated_data, data, None)
            .map(|tag| Tag::new(tag, 16))
    }

    fn open_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: Buffers,
        tag: &[u8],
    ) -> Result<(), Error> {
        check_tag_len(tag, 16)?;
        apply(self.cipher.forward(), nonce, associated_data, data, Some(array(tag))).map(drop)
    }
}

/// Opens if there is a tag, and otherwise seals. Returns the tag.
#[inline(never)]
fn apply(
    master: Forward,
    nonce: &[u8],
    associated_data: &[u8],
    mut data: Buffers,
    tag: Option<[u8; 16]>,
) -> Result<[u8; 16], Error> {
    check_iv_len(nonce, 12..=12)?;
    check_at_most(associated_data.len().max(data.len()) as u64, MAX_LEN)?;
    let _timing = DataIndependentTiming::enable();
    let (nonce, mut round_keys, mut hash_key) =
        (zero_padded(nonce), Register([0; 15 * 16]), HashKey::ZERO);
    let keys = &mut round_keys.0[..master.keys.len()];
    derive_keys(master, nonce, keys, &mut hash_key, associated_data.len().max(data.len()));
    let cipher = Direction { choice: master.choice, keys };
    let tag_of = |message: &[u8]| {
        let (hasher, mut hash) = (Hasher::<false> { cipher, key: &hash_key }, [0; 16]);
        hasher.absorb_padded(&mut hash, associated_data);
        hasher.absorb_padded(&mut hash, message);
        hasher.absorb(
            &mut hash,
            &whole_block((message.len() as u128) << 67 | (associated_data.len() as u128) << 3),
        );
        let mut tag = whole_block((u128::from_le_bytes(hash) ^ nonce) & u128::MAX >> 1);
        cipher.blocks(&mut tag);
        tag
    };
    let count = |tag: [u8; 16], data: Buffers| {
        let counter = &mut whole_block(u128::from_le_bytes(tag) | 1 << 127);
        with_tail(data, |blocks| counter::apply_little_endian(cipher, counter, &[0; 16], blocks));
    };
    let Some(tag) = tag else {
        let tag = tag_of(data.source());
        count(tag, data);
        return Ok(tag);
    };
    count(tag, data.reborrow());
    verify(tag_of(data.destination()), &tag)
        .inspect_err(|_| withhold(data, |data| count(tag, data)))?;
    Ok(tag)
}

/// Each nonce has keys of its own: the first halves of the ciphers of a counter and the nonce.
#[inline]
fn derive_keys(
    master: Forward,
    nonce: u128,
    round_keys: &mut [u8],
    hash_key: &mut HashKey,
    most_hashed: usize,
) {
    let key_len = if round_keys.len() == 11 * 16 { 16 } else { 32 };
    let (mut blocks, mut derived) = (Register([0; 6 * 16]), Register([0; 48]));
    let blocks = &mut blocks.0[..32 + 2 * key_len];
    counter::apply_little_endian(master, &mut whole_block(nonce << 32), &[0; 16], blocks.into());
    for (half, block) in derived.0.chunks_exact_mut(8).zip(blocks.chunks_exact(16)) {
        half.copy_from_slice(&block[..8]);
    }
    master.choice.expand_key(&derived.0[16..][..key_len], round_keys, &mut []);
    if let Some(bytes) = derived.0.first_chunk_mut() {
        hash_key.set::<false>(master, bytes, most_hashed.div_ceil(16));
    }
}
