//! What `run --json` prints. It is released: fields are only added.

use schemars::JsonSchema;
use serde::Serialize;

/// How a run ended.
#[derive(Serialize, JsonSchema)]
pub struct Run {
    pub version: u32,
    pub outcome: Outcome,
    pub status: u8,
    pub errno: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// How much was used.
    pub fuel: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Returned>,
    /// The instruction at which it stopped, then the calls that led there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<Vec<Place>>,
    /// The attribute or metadata that it broke.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub promise: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access: Option<Access>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Returned,
    Exited,
    Undefined,
    Aborted,
    Unwound,
    Endless,
    Limit,
    Unsupported,
}

#[derive(Serialize, JsonSchema)]
pub struct Returned {
    pub r#type: String,
    pub value: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Place {
    pub function: String,
    pub instruction: String,
}

/// An access that is undefined.
#[derive(Serialize, JsonSchema)]
pub struct Access {
    pub object: Option<String>,
    pub offset: i64,
    pub size: u64,
    pub object_size: u64,
    pub allocated_at: Option<Place>,
    pub freed_at: Option<Place>,
}
