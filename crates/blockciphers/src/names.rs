//! Parsing the names of things chosen at run time, in either case.

use crate::backend::Backend;
use crate::catalogue::CipherInfo;
use crate::error::Error;
use crate::mode::Mode;
use crate::padding::Padding;
use core::str::FromStr;

macro_rules! from_str {
    ($($type:ty: $kind:literal by $from_name:path;)*) => {$(
        impl FromStr for $type {
            type Err = Error;

            #[inline]
            fn from_str(name: &str) -> Result<Self, Error> {
                $from_name(name).ok_or(Error::UnknownName { kind: $kind })
            }
        }
    )*};
}

from_str! {
    Backend: "backend" by Backend::from_name;
    &'static CipherInfo: "cipher" by CipherInfo::from_name;
    Mode: "mode" by Mode::from_name;
    Padding: "padding" by Padding::from_name;
}
