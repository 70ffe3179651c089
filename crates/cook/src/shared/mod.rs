//! A cache that a team shares. It can only save time: whatever goes wrong with it, the cook goes
//! on without.
//!
//! What a step reads is known only once it has run, so there are two hops. The object named by the
//! step's own inputs lists the questions it asked of other files; this machine's answers to them
//! then name the object with the results. A step that asked nothing has its results in the first.

mod folder;
mod s3;

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use wigeon_assets::layout::Writer;
use wigeon_assets::{AssetPath, Bytes};
use wigeon_core::{Error, Result};
use xxhash_rust::xxh3::xxh3_64;

use crate::codec::{Codec, fields};
use crate::context::Need;
use crate::record::{Dependency, Hash, Recipe, Record, hash};
use crate::sources::Sources;
use crate::step::Product;

/// Part of every object's name, so that formats never meet.
const FORMAT: u32 = 1;
/// Larger results are not shared.
const MAX_OBJECT_SIZE: u64 = 1 << 30;

trait Store: Send + Sync {
    fn get(&self, name: &str) -> Result<Option<Vec<u8>>, String>;
    fn put(&self, name: &str, bytes: Vec<u8>) -> Result<(), String>;
}

struct Object {
    questions: Vec<(AssetPath, Need)>,
    product: Option<Product>,
}
fields!(Object { questions, product });

/// Names a step by everything that is known before it runs.
pub(crate) struct StepKey<'a> {
    path: &'a AssetPath,
    hash: Hash,
}

impl<'a> StepKey<'a> {
    pub(crate) fn new(path: &'a AssetPath, recipe: &Recipe, source: &Hash) -> Self {
        let mut out = Writer::new();
        path.write(&mut out);
        recipe.write(&mut out);
        source.write(&mut out);
        Self { path, hash: hash(&out.finish()) }
    }

    fn with(&self, dependencies: &[Dependency]) -> Hash {
        hash(&(self.hash, dependencies.to_vec()).encode())
    }
}

pub(crate) struct SharedCache {
    /// Tells this cache from others in the local index. Never 0.
    pub(crate) id: u64,
    address: String,
    store: Box<dyn Store>,
    can_read: AtomicBool,
    can_write: AtomicBool,
    corrupt: AtomicUsize,
    warnings: Mutex<Vec<Error>>,
}

impl SharedCache {
    /// Takes a URL, or a folder relative to `base`.
    pub(crate) fn open(address: &str, base: &Path) -> Result<Self> {
        let refuse = |cause: String| {
            Error::new(format!("`{address}` cannot be used as a shared cache: {cause}"))
                .with_fix("give a folder, s3://bucket/prefix or http(s)://host/bucket/prefix")
        };
        let mut address_anywhere = address.to_string();
        let store: Box<dyn Store> = match address.split_once("://") {
            None => {
                let folder =
                    std::path::absolute(base.join(address)).map_err(|error| refuse(error.to_string()))?;
                address_anywhere = folder.display().to_string();
                Box::new(folder::Folder(folder))
            }
            // The address is not repeated, since it may hold a password.
            Some((_, rest)) if rest.split('/').next().is_some_and(|host| host.contains('@')) => {
                return Err(Error::new("the address of a shared cache cannot hold a user or a password")
                    .with_fix("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY instead"));
            }
            Some(("file", _)) => {
                let path = reqwest::Url::parse(address).ok().and_then(|url| url.to_file_path().ok());
                Box::new(folder::Folder(path.ok_or_else(|| refuse("it is no absolute path".into()))?))
            }
            Some(("s3" | "http" | "https", _)) => Box::new(s3::Bucket::open(address).map_err(refuse)?),
            Some((scheme, _)) => return Err(refuse(format!("`{scheme}` is no known kind of store"))),
        };
        Ok(Self {
            id: xxh3_64(address_anywhere.as_bytes()).max(1),
            address: address.into(),
            store,
            can_read: true.into(),
            can_write: true.into(),
            corrupt: 0.into(),
            warnings: Mutex::default(),
        })
    }

    /// The results of a step that had the inputs this one would have.
    pub(crate) fn fetch(&self, key: &StepKey, sources: &Sources) -> Option<(Product, Vec<Dependency>)> {
        let Object { questions, product } = self.get(&key.hash)?;
        let answers: Vec<_> = questions.iter().map(|(path, need)| sources.observe(path, *need)).collect();
        let product = if answers.is_empty() { product } else { self.get(&key.with(&answers))?.product }?;
        let ((own, _), parts) = product.outputs.split_first()?;
        let is_part = |path: &AssetPath| path.split_part().is_some_and(|(whole, _)| whole == *key.path);
        (own == key.path && parts.iter().all(|(path, _)| is_part(path))).then_some((product, answers))
    }

    /// Whether the results are now in the shared cache.
    pub(crate) fn publish(&self, key: &StepKey, dependencies: &[Dependency], product: &Product) -> bool {
        let results = Object { questions: Vec::new(), product: Some(product.clone()) };
        if dependencies.is_empty() {
            return self.put(&key.hash, &results);
        }
        let questions = dependencies.iter().map(|asked| (asked.path.clone(), asked.need)).collect();
        self.put(&key.with(dependencies), &results)
            && self.put(&key.hash, &Object { questions, product: None })
    }

    /// Whether it may lack these results, and takes any.
    pub(crate) fn wants(&self, record: &Record) -> bool {
        record.shared_with != self.id && self.can_write.load(Relaxed)
    }

    /// Publishes results that were cooked before this cache was in use.
    pub(crate) fn offer(&self, key: &StepKey, record: &Record) -> bool {
        let outputs = record.outputs.iter().map(|output| Some((output.path.clone(), output.read()?)));
        let product = outputs
            .collect::<Option<_>>()
            .map(|outputs| Product { outputs, warnings: record.warnings.clone() });
        product.is_some_and(|product| self.publish(key, &record.dependencies, &product))
    }

    fn get(&self, key: &Hash) -> Option<Object> {
        if !self.can_read.load(Relaxed) {
            return None;
        }
        let bytes =
            Bytes::from(self.store.get(&name(key)).inspect_err(|cause| self.stop_reading(cause)).ok()??);
        let body = bytes.split_last_chunk().filter(|(body, sum)| checksum(key, body) == **sum);
        let object = body.and_then(|(body, _)| Object::decode(bytes.slice(0..body.len())?).ok());
        self.corrupt.fetch_add(object.is_none().into(), Relaxed);
        object
    }

    fn put(&self, key: &Hash, object: &Object) -> bool {
        if !self.can_write.load(Relaxed) {
            return false;
        }
        let body = object.encode();
        let bytes = [&body[..], &checksum(key, &body)].concat();
        bytes.len() as u64 <= MAX_OBJECT_SIZE
            && self.store.put(&name(key), bytes).inspect_err(|cause| self.stop_writing(cause)).is_ok()
    }

    /// One failure is enough: waiting out a time limit for each asset would be worse than no cache.
    fn stop_reading(&self, cause: &str) {
        self.can_write.store(false, Relaxed);
        if self.can_read.swap(false, Relaxed) {
            self.warn(format!("the shared cache cannot be read, so the cook goes on without it: {cause}"));
        }
    }

    fn stop_writing(&self, cause: &str) {
        if self.can_write.swap(false, Relaxed) {
            self.warn(format!(
                "the shared cache cannot be written, so new results stay on this machine: {cause}"
            ));
        }
    }

    fn warn(&self, cause: String) {
        self.warnings.lock().push(Error::new(cause).in_file(&self.address));
    }

    /// Why it is out of use, and what it has refused since the last call.
    pub(crate) fn warnings(&self) -> Vec<Error> {
        let mut warnings = self.warnings.lock().clone();
        if let count @ 1.. = self.corrupt.swap(0, Relaxed) {
            let cause = format!("{count} of the shared cache's objects failed their hash and were not used");
            warnings.push(Error::new(cause).in_file(&self.address));
        }
        warnings
    }
}

fn name(key: &Hash) -> String {
    let hex = blake3::Hash::from(*key).to_hex();
    format!("v{FORMAT}/{}/{}", &hex[..2], &hex[2..])
}

/// Keyed, so that an intact object under the wrong name fails too.
fn checksum(key: &Hash, body: &[u8]) -> Hash {
    blake3::keyed_hash(key, body).into()
}
