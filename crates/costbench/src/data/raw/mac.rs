//! `costbench raw mac`.

use super::arguments::Raw;
use super::{keys, pump};
use crate::console::{Console, interrupt, usage};
use crate::data::input;
use crate::data::output::{Kind, Output};
use anyhow::Result;
use blockciphers::{AnyCipher, Cmac, Mode};

pub fn run(arguments: &Raw, console: &mut Console) -> Result<()> {
    let tag_len = Some(arguments.tag_len.unwrap_or(16)).filter(|len| (4..=16).contains(len));
    let tag_len = tag_len.ok_or_else(|| usage("a CMAC has 4 to 16 bytes"))?;
    let (key, _) = keys::Secret::read(arguments, arguments.cipher.key_len(), console)?
        .for_trial(arguments, Mode::Ecb)?;
    let cmac = AnyCipher::new(arguments.cipher, &key, arguments.backend).and_then(Cmac::try_new);
    let mut cmac = cmac.map_err(|error| arguments.wrong_call("cmac", error))?;
    console.warn_about(arguments.cipher);
    interrupt::listen(false);
    let mut input = input::open(arguments.input.as_deref())?;
    let output = Output::open(arguments.output.as_deref(), Kind::Data { force: arguments.force })?;
    pump::chunks(&mut input, pump::CHUNK_LEN, |chunk| {
        cmac.update(chunk);
        Ok(())
    })?;
    output.finish(hex::encode(&cmac.finish()[..tag_len]) + "\n", console)
}
