//! Finds Z3's shared library, and binds the import library (`imports.c`) to it.

use std::env;
use std::ffi::{CStr, CString, c_void};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use crate::protocol::Error;

unsafe extern "C" {
    static mut refines_z3_library: *mut c_void;
}

/// Opens the first library of the documented search order. Call it once, before any function of Z3.
pub(crate) fn load() -> Result<(), Error> {
    if let Some(path) = env::var_os("REFINES_Z3") {
        return open(path.into()).map_err(Error::BadLibrary);
    }
    let executable = env::current_exe().unwrap_or_default();
    let bundled =
        ["../lib", "../z3", "../../z3"].map(|folder| executable.with_file_name(folder).join("libz3.so"));
    let mut candidates = bundled.into_iter().chain(["libz3.so.4".into(), "libz3.so".into()]);
    candidates.find_map(|path| open(path).ok()).ok_or(Error::NotInstalled)
}

fn open(path: PathBuf) -> Result<(), String> {
    let path = CString::new(path.into_os_string().into_vec()).map_err(|error| error.to_string())?;
    // SAFETY: the names are C strings, a failed call leaves a message, and the worker has one thread so far.
    unsafe {
        let library = libc::dlopen(path.as_ptr(), libc::RTLD_LAZY);
        if library.is_null() || libc::dlsym(library, c"Z3_get_full_version".as_ptr()).is_null() {
            return Err(CStr::from_ptr(libc::dlerror()).to_string_lossy().into_owned());
        }
        refines_z3_library = library;
    }
    Ok(())
}
