//! Carrying the crypto machine's requests to the homeserver, and its answers back.

use std::time::Duration;

use matrix_sdk::deserialized_responses::ProcessedToDeviceEvent;
use matrix_sdk_crypto::types::requests::{
    AnyIncomingResponse, AnyOutgoingRequest, KeysQueryRequest, OutgoingRequest, OutgoingVerificationRequest,
    ToDeviceRequest,
};
use ruma::{
    OwnedUserId, TransactionId, UserId,
    api::client::{keys::get_keys, to_device::send_event_to_device},
};

use super::{Device, failed};
use crate::homeserver::{Endpoint, RequestError, Role};

/// How long the homeserver waits for other servers' keys. One that is down must not hold up the room.
pub(super) const FEDERATION_WAIT: Duration = Duration::from_secs(3);

impl Device {
    pub(super) async fn send_waiting_requests(&self) -> Result<(), RequestError> {
        for request in self.machine.outgoing_requests().await.map_err(failed)? {
            self.send_request(&request).await?;
        }
        Ok(())
    }

    pub(super) async fn send_request(&self, request: &OutgoingRequest) -> Result<(), RequestError> {
        let id = request.request_id();
        match request.request() {
            AnyOutgoingRequest::KeysUpload(upload) => self.settle(id, &self.request(upload.clone()).await?).await,
            AnyOutgoingRequest::KeysQuery(query) => self.send_query(id, query).await.map(drop),
            AnyOutgoingRequest::KeysClaim(claim) => self.settle(id, &self.request(claim.clone()).await?).await,
            AnyOutgoingRequest::ToDeviceRequest(message) => self.send_to_devices(id, message).await,
            AnyOutgoingRequest::SignatureUpload(upload) => self.settle(id, &self.request(upload.clone()).await?).await,
            // Only a verification in a room asks for this, and the bridge starts none.
            AnyOutgoingRequest::RoomMessage(_) => Ok(()),
        }
    }

    pub(super) async fn query_keys(&self, users: Vec<&UserId>) -> Result<get_keys::v3::Response, RequestError> {
        let (id, query) = self.machine.query_keys_for_users(users);
        self.send_query(&id, &query).await
    }

    pub(super) async fn send_to_devices(&self, id: &TransactionId, send: &ToDeviceRequest) -> Result<(), RequestError> {
        let kind = send.event_type.clone();
        let transaction = send.txn_id.clone();
        let messages = send.messages.clone();
        self.settle(id, &self.request(send_event_to_device::v3::Request::new_raw(kind, transaction, messages)).await?)
            .await
    }

    /// A puppet has nobody to compare codes. An account's device keeps out of it, since its no would also end the
    /// request for the owner's other devices.
    pub(super) async fn decline_verification(&self, message: &ProcessedToDeviceEvent) -> Result<(), RequestError> {
        let message = message.as_raw();
        let is_a_request = message.get_field::<&str>("type").ok().flatten() == Some("m.key.verification.request");
        let sender = message.get_field::<OwnedUserId>("sender").ok().flatten();
        let (Role::Appservice(_), true, Some(sender)) = (&self.homeserver.role, is_a_request, sender) else {
            return Ok(());
        };
        for request in self.machine.get_verification_requests(&sender).iter().filter(|request| !request.is_cancelled())
        {
            if let Some(OutgoingVerificationRequest::ToDevice(no)) = request.cancel() {
                self.send_to_devices(&no.txn_id, &no).await?;
            }
        }
        Ok(())
    }

    /// A refusal here is never the fault of the line that waits, so it must not count against that.
    pub(super) async fn request<R: Endpoint>(&self, request: R) -> Result<R::IncomingResponse, RequestError> {
        let response = self.homeserver.as_device(self.user(), self.machine.device_id(), request).await;
        response.map_err(|error| if error.is_passing() { error } else { failed(error) })
    }

    pub(super) async fn settle(
        &self,
        id: &TransactionId,
        response: impl Into<AnyIncomingResponse<'_>>,
    ) -> Result<(), RequestError> {
        self.machine.mark_request_as_sent(id, response).await.map_err(failed)
    }

    async fn send_query(
        &self,
        id: &TransactionId,
        query: &KeysQueryRequest,
    ) -> Result<get_keys::v3::Response, RequestError> {
        let mut request = get_keys::v3::Request::new();
        request.device_keys = query.device_keys.clone();
        request.timeout = Some(FEDERATION_WAIT);
        let response = self.request(request).await?;
        self.settle(id, &response).await.map(|()| response)
    }
}
