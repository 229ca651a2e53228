//! From flags to a keyed mode.

use super::arguments::Raw;
use super::{flag_hints, keys};
use crate::console::usage;
use anyhow::Result;
use blockciphers::{Aes256Enc, AnyMode, Error, Mode, Padding};
use sha2::{Digest, Sha256};

/// Everything that the flags say about the cipher.
pub struct Job {
    pub keyed: AnyMode,
    pub iv: Vec<u8>,
    pub aad: Vec<u8>,
    pub encrypts: bool,
    /// A padding to some other multiple than the block, which the mode knows nothing of.
    pub own_padding: Option<(Padding, usize)>,
    /// What turns a sector's number into its IV.
    pub essiv: Option<Aes256Enc>,
}

impl Raw {
    fn check_pad_to(&self, mode: Mode, padding: Padding, unit: usize) -> Result<(Padding, usize)> {
        let block_len = self.cipher.block_len();
        if !mode.allows_padding() || padding == Padding::None {
            Err(usage("--pad-to needs a padding, in ecb, cbc, cfb, ofb or ctr"))
        } else if mode.takes_padding() && !unit.is_multiple_of(block_len) {
            Err(usage(format!(
                "in {mode}, --pad-to must be a multiple of the {block_len}-byte block"
            )))
        } else {
            Ok((padding, unit))
        }
    }

    pub(super) fn wrong_call(&self, what: &str, error: Error) -> anyhow::Error {
        match error {
            Error::BackendUnavailable(_) => error.into(),
            _ => usage(format!(
                "{} {what}: {error}{}",
                self.cipher,
                flag_hints::about_length(self, error)
            )),
        }
    }

    pub(super) fn job(&self, mode: Mode, (key, iv): keys::KeyAndIv) -> Result<Job> {
        let (encrypts, wrong_call) = (self.encrypts(), |error| self.wrong_call(mode.name(), error));
        let is_plain_aes = ["aes-128", "aes-192", "aes-256"].contains(&self.cipher.name());
        if self.is_essiv() && !(is_plain_aes && self.padding.is_none() && self.pad_to.is_none()) {
            return Err(usage("cbc-essiv takes aes-128, aes-192 or aes-256, and no padding"));
        } else if self.tag_len == Some(0) && matches!(mode, Mode::Gcm | Mode::Ccm) {
            return Err(usage(flag_hints::about_no_tag(
                mode,
                iv.as_deref().filter(|_| self.iv.is_some()),
            )));
        }
        let essiv = self.is_essiv().then(|| Aes256Enc::new(&Sha256::digest(&key).into()));
        let padding = self.padding.unwrap_or(
            if mode.takes_padding() && essiv.is_none() || self.pad_to.is_some() {
                Padding::Pkcs7
            } else {
                Padding::None
            },
        );
        let own_padding = self
            .pad_to
            .map(|unit| self.check_pad_to(mode, padding, unit.get().into()))
            .transpose()?;
        let padding = if own_padding.is_some() { Padding::None } else { padding };
        let new = if encrypts { AnyMode::new } else { AnyMode::for_decryption };
        let mut keyed = new(self.cipher, mode, padding, &key, self.backend).map_err(wrong_call)?;
        self.tag_len.map_or(Ok(()), |len| keyed.set_tag_len(len)).map_err(wrong_call)?;
        let takes_sectors =
            matches!(mode, Mode::Xts | Mode::Adiantum | Mode::Adiantum20 | Mode::Hctr2)
                || essiv.is_some();
        let iv = match (iv, self.sector_size) {
            (_, Some(_)) if !takes_sectors => {
                return Err(usage(
                    "only xts, adiantum, adiantum20, hctr2 and cbc-essiv take --sector-size",
                ));
            }
            (_, Some(_)) => vec![0; mode.iv_len(self.cipher)],
            (Some(iv), None) => iv,
            (None, None) if mode.iv_len(self.cipher) == 0 => Vec::new(),
            (None, None) if takes_sectors => {
                return Err(usage(format!("{mode} needs --iv for one sector, or --sector-size")));
            }
            (None, None) => {
                return Err(usage(format!(
                    "{mode} needs --iv, or --iv-first if the IV leads the data"
                )));
            }
        };
        let aad = keys::value("aad", self.aad.as_deref().unwrap_or(""), None)?.to_vec();
        let len = self.sector_size.map_or(
            self.cipher.block_len().max(16).next_multiple_of(self.cipher.block_len()),
            |size| size.min(17 << 20),
        );
        let mut trial = vec![0; len + 128];
        match keyed.encrypt(&iv, &aad, &mut trial, len) {
            Ok(_) | Err(Error::EqualKeys) => {
                Ok(Job { keyed, iv, aad, encrypts, own_padding, essiv })
            }
            Err(error) => Err(wrong_call(error)),
        }
    }
}
