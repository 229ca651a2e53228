//! TLS_AES_128_GCM_SHA256 with our GCM, for TLS records and QUIC packets. The hashes stay ring's.

use blockciphers::{Aes128Enc, Gcm};
use rustls::crypto::cipher::{
    AeadKey, InboundOpaqueMessage, InboundPlainMessage, Iv, MessageDecrypter, MessageEncrypter,
    Nonce, OutboundOpaqueMessage, OutboundPlainMessage, PrefixedPayload, Tls13AeadAlgorithm,
    UnsupportedOperationError, make_tls13_aad,
};
use rustls::crypto::{CipherSuiteCommon, ring};
use rustls::{
    ConnectionTrafficSecrets, ContentType, Error, ProtocolVersion, SupportedCipherSuite,
    Tls13CipherSuite, quic,
};
use std::sync::LazyLock;

const TAG_LEN: usize = 16;

pub fn stock() -> SupportedCipherSuite {
    ring::cipher_suite::TLS13_AES_128_GCM_SHA256
}

pub fn ours() -> SupportedCipherSuite {
    static SUITE: LazyLock<Tls13CipherSuite> = LazyLock::new(|| {
        let stock = stock().tls13().expect("it is a suite of TLS 1.3");
        let common = CipherSuiteCommon { ..stock.common };
        Tls13CipherSuite {
            common,
            hkdf_provider: stock.hkdf_provider,
            aead_alg: &Aes128Gcm,
            quic: Some(&Aes128Gcm),
        }
    });
    SupportedCipherSuite::Tls13(&SUITE)
}

struct Aes128Gcm;

fn expand(key: &AeadKey) -> Aes128Enc {
    Aes128Enc::new(key.as_ref().try_into().expect("rustls gives the length that we ask for"))
}

struct Key(Gcm<Aes128Enc>, Iv);

impl Key {
    fn new(key: &AeadKey, iv: Iv) -> Box<Self> {
        Box::new(Self(Gcm::new(expand(key)), iv))
    }

    fn nonce(&self, number: u64) -> [u8; 12] {
        Nonce::new(&self.1, number).0
    }
}

impl Tls13AeadAlgorithm for Aes128Gcm {
    fn encrypter(&self, key: AeadKey, iv: Iv) -> Box<dyn MessageEncrypter> {
        Key::new(&key, iv)
    }

    fn decrypter(&self, key: AeadKey, iv: Iv) -> Box<dyn MessageDecrypter> {
        Key::new(&key, iv)
    }

    fn key_len(&self) -> usize {
        16
    }

    fn extract_keys(
        &self,
        key: AeadKey,
        iv: Iv,
    ) -> Result<ConnectionTrafficSecrets, UnsupportedOperationError> {
        Ok(ConnectionTrafficSecrets::Aes128Gcm { key, iv })
    }
}

impl MessageEncrypter for Key {
    fn encrypt(
        &mut self,
        message: OutboundPlainMessage,
        number: u64,
    ) -> Result<OutboundOpaqueMessage, Error> {
        let len = self.encrypted_payload_len(message.payload.len());
        let mut payload = PrefixedPayload::with_capacity(len);
        payload.extend_from_chunks(&message.payload);
        payload.extend_from_slice(&message.typ.to_array());
        let tag = self.0.seal(&self.nonce(number), &make_tls13_aad(len), payload.as_mut());
        payload.extend_from_slice(&tag.or(Err(Error::EncryptError))?);
        Ok(OutboundOpaqueMessage::new(
            ContentType::ApplicationData,
            ProtocolVersion::TLSv1_2,
            payload,
        ))
    }

    fn encrypted_payload_len(&self, len: usize) -> usize {
        len + 1 + TAG_LEN
    }
}

impl MessageDecrypter for Key {
    fn decrypt<'a>(
        &mut self,
        mut message: InboundOpaqueMessage<'a>,
        number: u64,
    ) -> Result<InboundPlainMessage<'a>, Error> {
        let header = make_tls13_aad(message.payload.len());
        let opened = self.0.open_attached(&self.nonce(number), &header, &mut message.payload);
        let len = opened.or(Err(Error::DecryptError))?.len();
        message.payload.truncate(len);
        message.into_tls13_unpadded_message()
    }
}

impl quic::Algorithm for Aes128Gcm {
    fn packet_key(&self, key: AeadKey, iv: Iv) -> Box<dyn quic::PacketKey> {
        Key::new(&key, iv)
    }

    fn header_protection_key(&self, key: AeadKey) -> Box<dyn quic::HeaderProtectionKey> {
        Box::new(HeaderKey(expand(&key)))
    }

    fn aead_key_len(&self) -> usize {
        16
    }
}

impl quic::PacketKey for Key {
    fn encrypt_in_place(
        &self,
        number: u64,
        header: &[u8],
        payload: &mut [u8],
    ) -> Result<quic::Tag, Error> {
        let tag = self.0.seal(&self.nonce(number), header, payload).or(Err(Error::EncryptError))?;
        Ok(quic::Tag::from(&tag[..]))
    }

    fn decrypt_in_place<'a>(
        &self,
        number: u64,
        header: &[u8],
        payload: &'a mut [u8],
    ) -> Result<&'a [u8], Error> {
        Ok(self
            .0
            .open_attached(&self.nonce(number), header, payload)
            .or(Err(Error::DecryptError))?)
    }

    fn tag_len(&self) -> usize {
        TAG_LEN
    }

    // Both limits are from RFC 9001, section 6.6.
    fn confidentiality_limit(&self) -> u64 {
        1 << 23
    }

    fn integrity_limit(&self) -> u64 {
        1 << 52
    }
}

/// RFC 9001, section 5.4.
struct HeaderKey(Aes128Enc);

impl HeaderKey {
    fn mask(
        &self,
        sample: &[u8],
        first: &mut u8,
        number: &mut [u8],
        is_masked: bool,
    ) -> Result<(), Error> {
        let mut mask =
            sample.try_into().map_err(|_| Error::General("a sample has 16 bytes".into()))?;
        self.0.encrypt_block(&mut mask);
        let before = *first;
        *first ^= mask[0] & if before & 0x80 != 0 { 0x0f } else { 0x1f };
        let len = usize::from(if is_masked { *first } else { before } & 3) + 1;
        number.iter_mut().zip(&mask[1..=len]).for_each(|(byte, mask)| *byte ^= mask);
        Ok(())
    }
}

impl quic::HeaderProtectionKey for HeaderKey {
    fn encrypt_in_place(
        &self,
        sample: &[u8],
        first: &mut u8,
        number: &mut [u8],
    ) -> Result<(), Error> {
        self.mask(sample, first, number, false)
    }

    fn decrypt_in_place(
        &self,
        sample: &[u8],
        first: &mut u8,
        number: &mut [u8],
    ) -> Result<(), Error> {
        self.mask(sample, first, number, true)
    }

    fn sample_len(&self) -> usize {
        16
    }
}
