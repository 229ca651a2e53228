//! Which flags need which, so that none is ever ignored.
//!
//! clap's own `requires` is waived whenever the missing flag would conflict with another.

use super::arguments::{Action, Kdf, Raw};
use crate::console::usage;
use crate::data::paths::is_standard;
use anyhow::{Result, ensure};
use blockciphers::Mode;

impl Raw {
    pub fn check_flags(&self) -> Result<()> {
        let has_mode = ("encrypt or decrypt", self.action != Action::Mac);
        let password = ("--password-file", self.password_file.is_some());
        let pbkdf2 = ("--kdf pbkdf2", self.kdf == Some(Kdf::Pbkdf2));
        let sectors = ("--sector-size", self.sector_size.is_some());
        let writes_ofb8 = self.encrypts() && self.mode() == Some(Mode::Ofb8);
        let writes_file = self.output.as_deref().is_some_and(|path| !is_standard(path))
            || self.tag_output.is_some();
        let has_tag = ("a mode that has a tag", self.mode().is_some_and(Mode::has_tag));
        let decrypts = self.action == Action::Decrypt;
        let rules = [
            ("--mode", self.mode().is_some(), has_mode),
            ("--kdf", self.kdf.is_some(), has_mode),
            ("--iv", self.iv.is_some(), has_mode),
            ("--iv-first", self.iv_first, has_mode),
            ("--aad", self.aad.is_some(), has_mode),
            ("--padding", self.padding.is_some(), has_mode),
            ("--pad-to", self.pad_to.is_some(), has_mode),
            ("--sector-size", self.sector_size.is_some(), has_mode),
            ("--base64", self.base64, has_mode),
            ("--base64-url", self.base64_url, has_mode),
            ("--hex", self.hex, has_mode),
            ("--insist", self.insist, ("decrypt", decrypts)),
            ("--tag", self.tag.is_some(), has_tag),
            ("--tag", self.tag.is_some(), ("decrypt; encrypt takes --tag-output", decrypts)),
            ("--tag-output", self.tag_output.is_some(), has_tag),
            ("--tag-output", self.tag_output.is_some(), ("encrypt", self.encrypts())),
            ("--tag-first", self.tag_first, has_tag),
            ("--mode cbc-essiv", self.is_essiv(), sectors),
            ("--token", self.token.is_some(), password),
            ("--kdf", self.kdf.is_some(), password),
            ("--password-as", self.password_as.is_some(), password),
            ("--iter", self.iter.is_some(), pbkdf2),
            ("--md", self.md.is_some(), pbkdf2),
            ("--salt", self.salt.is_some(), ("--kdf", self.kdf.is_some())),
            ("--iv-len", self.iv_len.is_some(), ("--iv-first", self.iv_first)),
            ("--first-sector", self.first_sector.is_some(), sectors),
            ("--sector-step", self.sector_step.is_some(), sectors),
            ("--force", self.force, ("--output FILE", writes_file)),
            ("--allow-insecure", self.allow_insecure, ("encrypt --mode ofb8", writes_ofb8)),
        ];
        for (flag, is_given, (need, is_met)) in rules {
            ensure!(!is_given || is_met, usage(format!("{flag} is only for use with {need}")));
        }
        ensure!(
            !writes_ofb8 || self.allow_insecure,
            usage(
                "ofb8's keystream can get stuck and leave the data in the clear; --allow-insecure uses it anyway"
            )
        );
        Ok(())
    }
}
