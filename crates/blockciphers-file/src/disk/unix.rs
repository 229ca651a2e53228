//! The system's calls. They go to the C library, because the libraries for phones have no room for `std`.
#![allow(unsafe_code)]

use super::{DiskError, Result};
use alloc::ffi::CString;
use core::ffi::{CStr, c_int, c_uint};
use core::mem::MaybeUninit;
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
use libc::{fstat, lstat, open, stat};
// Without these, 32-bit programs stop at 2 GiB.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
use libc::{fstat64 as fstat, lstat64 as lstat, open64 as open, stat64 as stat};

/// A file's length, and when it was last written.
pub type Stamp = (u64, [i128; 2]);

/// Repeats a call that a signal interrupted.
fn call<T: PartialEq + From<i8>>(mut function: impl FnMut() -> T) -> Result<T> {
    loop {
        let result = function();
        if result != T::from(-1) {
            return Ok(result);
        }
        match errno::errno().0 {
            libc::EINTR => {}
            libc::EEXIST => return Err(DiskError::Exists),
            code => return Err(DiskError::System(code)),
        }
    }
}

/// # Safety
/// `function` must fill its argument if it succeeds.
unsafe fn status(function: impl Fn(*mut stat) -> c_int) -> Result<stat> {
    let mut found = MaybeUninit::zeroed();
    call(|| function(found.as_mut_ptr()))?;
    // SAFETY: the call has filled it.
    Ok(unsafe { found.assume_init() })
}

#[derive(Debug)]
pub struct Name(CString);

impl Name {
    pub fn from_c(path: &CStr) -> Result<Self> {
        Ok(Self(path.into()))
    }

    /// Another name in the same folder.
    pub fn sibling(&self, name: &str) -> Self {
        let path = self.0.as_bytes();
        let folder = &path[..path.iter().rposition(|&byte| byte == b'/').map_or(0, |at| at + 1)];
        Self(CString::new([folder, name.as_bytes()].concat()).unwrap_or_default())
    }

    fn status(&self) -> Result<stat> {
        // SAFETY: the name is a C string, and `lstat` fills its argument.
        unsafe { status(|found| lstat(self.0.as_ptr(), found)) }
    }

    /// A link that leads nowhere exists too.
    pub fn exists(&self) -> Result<bool> {
        match self.status() {
            Err(DiskError::System(libc::ENOENT)) => Ok(false),
            found => found.map(|_| true),
        }
    }

    pub fn remove(&self) -> Result<()> {
        // SAFETY: the name is a C string.
        call(|| unsafe { libc::unlink(self.0.as_ptr()) }).map(drop)
    }

    pub fn rename(&self, new: &Self) -> Result<()> {
        // SAFETY: both names are C strings.
        call(|| unsafe { libc::rename(self.0.as_ptr(), new.0.as_ptr()) }).map(drop)
    }

    pub fn link(&self, new: &Self) -> Result<()> {
        // SAFETY: both names are C strings.
        call(|| unsafe { libc::link(self.0.as_ptr(), new.0.as_ptr()) }).map(drop)
    }
}

/// It owns its descriptor.
#[derive(Debug)]
pub struct File(c_int);

impl File {
    fn with_flags(name: &Name, flags: c_int, is_private: bool) -> Result<Self> {
        let mode: c_uint = if is_private { 0o600 } else { 0o666 };
        // SAFETY: the name is a C string, and the mode has the type that `open` reads.
        call(|| unsafe { open(name.0.as_ptr(), flags | libc::O_CLOEXEC, mode) }).map(Self)
    }

    pub fn open(name: &Name) -> Result<Self> {
        Self::with_flags(name, libc::O_RDONLY, true)
    }

    /// Whatever else has the name, this neither follows it nor waits for it.
    pub fn open_draft(name: &Name) -> Result<Self> {
        Self::with_flags(name, libc::O_WRONLY | libc::O_NOFOLLOW | libc::O_NONBLOCK, true)
    }

    pub fn create(name: &Name, is_private: bool) -> Result<Self> {
        Self::with_flags(name, libc::O_WRONLY | libc::O_CREAT | libc::O_EXCL, is_private)
    }

    #[cfg(target_os = "linux")]
    pub fn unnamed(folder: &Name, is_private: bool) -> Option<Self> {
        Self::with_flags(folder, libc::O_WRONLY | libc::O_TMPFILE, is_private).ok()
    }

    /// Names an unnamed file.
    #[cfg(target_os = "linux")]
    pub fn link(&self, name: &Name) -> Result<()> {
        let (here, old) = (libc::AT_FDCWD, super::text(format_args!("/proc/self/fd/{}\0", self.0)));
        let (old, new) = (old.as_ptr().cast(), name.0.as_ptr());
        // SAFETY: both names are C strings.
        call(|| unsafe { libc::linkat(here, old, here, new, libc::AT_SYMLINK_FOLLOW) }).map(drop)
    }

    #[cfg(not(target_os = "linux"))]
    pub fn unnamed(_: &Name, _: bool) -> Option<Self> {
        None
    }

    #[cfg(not(target_os = "linux"))]
    pub fn link(&self, _: &Name) -> Result<()> {
        Err(DiskError::System(libc::ENOSYS))
    }

    pub fn read(&mut self, bytes: &mut [u8]) -> Result<usize> {
        let (start, len) = (bytes.as_mut_ptr().cast(), bytes.len().min(LONGEST_CALL));
        // SAFETY: the call writes only inside the slice.
        call(|| unsafe { libc::read(self.0, start, len) }).map(isize::cast_unsigned)
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        let (start, len) = (bytes.as_ptr().cast(), bytes.len().min(LONGEST_CALL));
        // SAFETY: the call reads only inside the slice.
        call(|| unsafe { libc::write(self.0, start, len) }).map(isize::cast_unsigned)
    }

    pub fn sync(&self) -> Result<()> {
        // Apple's `fsync` leaves the data in the drive's cache, but it is all that a network share has.
        #[cfg(target_vendor = "apple")]
        // SAFETY: the call takes only numbers.
        if call(|| unsafe { libc::fcntl(self.0, libc::F_FULLFSYNC) }).is_ok() {
            return Ok(());
        }
        // SAFETY: the call takes only a number.
        call(|| unsafe { libc::fsync(self.0) }).map(drop)
    }

    /// False if another holds the lock, and an error if the file system has none.
    pub fn try_lock(&self) -> Result<bool> {
        // SAFETY: the call takes only numbers.
        match call(|| unsafe { libc::flock(self.0, libc::LOCK_EX | libc::LOCK_NB) }) {
            Err(DiskError::System(libc::EWOULDBLOCK)) => Ok(false),
            locked => locked.map(|_| true),
        }
    }

    fn status(&self) -> Result<stat> {
        // SAFETY: `fstat` fills its argument.
        unsafe { status(|found| fstat(self.0, found)) }
    }

    pub fn has_name(&self, name: &Name) -> bool {
        let identity = |found: stat| (found.st_dev, found.st_ino);
        self.status().is_ok_and(|ours| name.status().map(identity) == Ok(identity(ours)))
    }

    /// `None` for a pipe or a device.
    pub fn stamp(&self) -> Result<Option<Stamp>> {
        let found = self.status()?;
        let is_file = u64::from(found.st_mode) & u64::from(libc::S_IFMT) == libc::S_IFREG.into();
        let written = [found.st_mtime.into(), found.st_mtime_nsec.into()];
        Ok(is_file.then_some((found.st_size.cast_unsigned(), written)))
    }
}

/// Apple's systems refuse 2 GiB at once.
const LONGEST_CALL: usize = 1 << 30;

impl Drop for File {
    fn drop(&mut self) {
        // SAFETY: the descriptor is ours, and is not used again.
        unsafe { libc::close(self.0) };
    }
}

#[cfg(feature = "std")]
mod with_std {
    use super::{CString, File, Name};
    use std::ffi::OsStr;
    use std::io;
    use std::os::fd::{BorrowedFd, IntoRawFd};
    use std::os::unix::ffi::OsStrExt;
    use std::path::Path;

    impl Name {
        /// It stays the same file if the working folder changes.
        pub fn from_path(path: &Path) -> io::Result<Self> {
            Ok(Self(CString::new(std::path::absolute(path)?.as_os_str().as_bytes())?))
        }

        pub fn as_path(&self) -> &Path {
            OsStr::from_bytes(self.0.as_bytes()).as_ref()
        }
    }

    impl File {
        pub fn duplicate(&self) -> io::Result<std::fs::File> {
            // SAFETY: the descriptor stays open while `self` is borrowed.
            Ok(unsafe { BorrowedFd::borrow_raw(self.0) }.try_clone_to_owned()?.into())
        }
    }

    impl From<std::fs::File> for File {
        fn from(file: std::fs::File) -> Self {
            Self(file.into_raw_fd())
        }
    }
}
