//! A shared cache in a bucket of any S3-compatible store.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::time::Duration;

use object_store::aws::{AmazonS3, AmazonS3Builder};
use object_store::path::Path;
use object_store::{BackoffConfig, ClientOptions, ObjectStoreExt, RetryConfig};
use tokio::runtime::Runtime;

use super::{MAX_OBJECT_SIZE, Store};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// The longest silence. A large object on a slow line may take longer in all.
const READ_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Bucket {
    builder: AmazonS3Builder,
    /// Made on first use: loading the system's certificates takes longer than a cook with nothing to do.
    client: OnceLock<Result<(AmazonS3, Runtime), String>>,
    prefix: Path,
    is_signed: bool,
}

impl Bucket {
    /// Takes `s3://bucket/prefix` or `http(s)://host/bucket/prefix`. Sends nothing yet.
    pub(super) fn open(address: &str) -> Result<Self, String> {
        let variable =
            |name: &str| Some(std::env::var(name).ok()?.trim().to_string()).filter(|value| !value.is_empty());
        let (scheme, rest) = address.split_once("://").unwrap_or_default();
        let (endpoint, rest) = match scheme {
            "s3" => {
                let names = ["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT"];
                (names.into_iter().find_map(variable), rest)
            }
            _ => {
                let (host, rest) = rest.split_once('/').unwrap_or((rest, ""));
                (Some(format!("{scheme}://{host}")), rest)
            }
        };
        let (bucket, prefix) = rest.split_once('/').unwrap_or((rest, ""));
        if bucket.is_empty() {
            return Err("the address names no bucket".into());
        }

        let options = ClientOptions::new()
            .with_allow_http(true)
            .with_connect_timeout(CONNECT_TIMEOUT)
            .with_read_timeout(READ_TIMEOUT)
            .with_timeout_disabled();
        let retry =
            RetryConfig { backoff: BackoffConfig::default(), max_retries: 2, retry_timeout: READ_TIMEOUT };
        let mut builder =
            AmazonS3Builder::new().with_bucket_name(bucket).with_client_options(options).with_retry(retry);
        if let Some(endpoint) = endpoint {
            // The client panics on a URL that it cannot parse, and only once it is used.
            let url = reqwest::Url::parse(&endpoint).map_err(|error| format!("`{endpoint}`: {error}"))?;
            builder = builder.with_endpoint(url.as_str());
        }
        if let Some(region) = variable("AWS_REGION").or_else(|| variable("AWS_DEFAULT_REGION")) {
            builder = builder.with_region(region);
        }
        if let Some(token) = variable("AWS_SESSION_TOKEN") {
            builder = builder.with_token(token);
        }
        // The builder always gets a pair of keys, be it an empty and unused one: without, it
        // would ask an instance-metadata address for some.
        let keys = variable("AWS_ACCESS_KEY_ID").zip(variable("AWS_SECRET_ACCESS_KEY"));
        let is_signed = keys.is_some();
        let (id, secret) = keys.unwrap_or_default();
        let builder = builder.with_access_key_id(id).with_secret_access_key(secret);
        let builder = builder.with_skip_signature(!is_signed);
        Ok(Self { builder, client: OnceLock::new(), prefix: Path::from(prefix), is_signed })
    }

    fn connect(&self) -> Result<(AmazonS3, Runtime), String> {
        // Fails only when the program has already chosen a provider, which serves as well.
        #[expect(deprecated, reason = "the other provider needs a C toolchain and a long build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = self.builder.clone().build().map_err(|error| self.describe(&error))?;
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        Ok((client, runtime.map_err(|error| error.to_string())?))
    }

    fn ask<T>(&self, request: impl AsyncFnOnce(&AmazonS3) -> object_store::Result<T>) -> Result<T, String> {
        let (client, runtime) = self.client.get_or_init(|| self.connect()).as_ref().map_err(String::clone)?;
        // The client panics on a name or a key that cannot go into a request.
        let answer = catch_unwind(AssertUnwindSafe(|| runtime.block_on(request(client))));
        let answer = answer.map_err(|_| "its address or keys hold a character that is not allowed")?;
        answer.map_err(|error| self.describe(&error))
    }

    fn path(&self, name: &str) -> Path {
        Path::from(format!("{}/{name}", self.prefix))
    }

    fn describe(&self, error: &object_store::Error) -> String {
        use object_store::Error::{PermissionDenied, Unauthenticated};
        match error {
            PermissionDenied { .. } | Unauthenticated { .. } if self.is_signed => {
                "the store refuses the keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY".into()
            }
            PermissionDenied { .. } | Unauthenticated { .. } => {
                "the store refuses unsigned requests: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY".into()
            }
            _ => {
                let causes =
                    std::iter::successors(Some(error as &dyn std::error::Error), |cause| cause.source());
                causes.last().map(ToString::to_string).unwrap_or_default()
            }
        }
    }
}

impl Store for Bucket {
    fn get(&self, name: &str) -> Result<Option<Vec<u8>>, String> {
        self.ask(async |client| match client.get(&self.path(name)).await {
            Ok(found) if found.meta.size <= MAX_OBJECT_SIZE => Ok(Some(found.bytes().await?.into())),
            Ok(_) | Err(object_store::Error::NotFound { .. }) => Ok(None),
            Err(error) => Err(error),
        })
    }

    fn put(&self, name: &str, bytes: Vec<u8>) -> Result<(), String> {
        self.ask(async |client| client.put(&self.path(name), bytes.into()).await.map(drop))
    }
}
