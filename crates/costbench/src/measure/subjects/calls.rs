//! The shape that every adapter gives its work.

use std::hint::black_box;
use std::mem::ManuallyDrop;

pub type Tag = [u8; 16];

/// One message. Without an input of its own, it is in the output.
pub struct Data<'a> {
    pub input: Option<&'a [u8]>,
    pub output: &'a mut [u8],
}

impl<'a> Data<'a> {
    /// For an implementation that works only in place, whose users must copy too.
    #[inline(always)]
    pub fn copied(self) -> &'a mut [u8] {
        if let Some(input) = self.input {
            self.output.copy_from_slice(input);
        }
        self.output
    }

    /// The output and the input for a C function, each with its length.
    pub fn pointers(self) -> (*mut u8, usize, *const u8, usize) {
        let (room, output) = (self.output.len(), self.output.as_mut_ptr());
        let (input, len) =
            self.input.map_or((output.cast_const(), room), |input| (input.as_ptr(), input.len()));
        (output, room, input, len)
    }
}

/// Makes a number of calls, which alternate between two tags, and says whether all succeeded.
pub type Calls = Box<dyn FnMut(Data, &mut [Tag; 2], u64) -> bool>;

/// Puts the loop inside the box, so that no case pays for a dynamic call.
pub fn calls(mut call: impl FnMut(Data, &mut Tag) -> bool + 'static) -> Calls {
    Box::new(move |Data { input, output }, tags, count| {
        (0..count).fold(true, |ok, index| {
            ok & call(
                Data { input, output: black_box(&mut *output) },
                &mut tags[index as usize % 2],
            )
        })
    })
}

/// For calls that work in place, and cannot fail.
pub fn plain_calls(mut call: impl FnMut(&mut [u8]) + 'static) -> Calls {
    calls(move |data, _| {
        call(data.copied());
        true
    })
}

/// Times `expand` without dropping its result.
pub fn key_setups<K>(key: &[u8], expand: impl Fn(&[u8]) -> K + 'static) -> Calls {
    let key = key.to_vec();
    calls(move |_, _| {
        black_box(&ManuallyDrop::new(expand(black_box(&key))));
        true
    })
}
