use schemars::JsonSchema;
use serde_json::Value;

use crate::{DeviceFrame, DialFrame, GatewayFrame};

/// A frame of the Stack-chan device protocol, in either direction.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Frame {
    FromDevice(DeviceFrame),
    FromGateway(GatewayFrame),
    WhenDialled(DialFrame),
}

/// The JSON Schema of every frame. `$defs/DeviceFrame` and `$defs/GatewayFrame` are the two directions.
pub fn json_schema() -> Value {
    schemars::schema_for!(Frame).to_value()
}
