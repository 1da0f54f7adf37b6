/* The first frame, with the agent's card. */
#include "scb_private.h"

static void write_flag(scb_writer *writer, const char *before, bool flag) {
    scb_write(writer, before);
    scb_write(writer, flag ? "true" : "false");
}

scb_writer scb_write_hello(scb_client *client) {
    const scb_config *config = &client->config;
    scb_writer writer = scb_writer_on(client->scratch, sizeof client->scratch);
    scb_write(&writer, "{\"type\":\"hello\",\"protocolVersion\":\"1.0\",\"sessionNonce\":\"");
    scb_write_nonce(&writer, client);
    scb_write_string(&writer, "\",\"secret\":", config->secret);
    scb_write_string(&writer, ",\"joinCode\":", config->join_code);
    scb_write_string(&writer, ",\"card\":{\"agentId\":", config->agent_id);
    scb_write_string(&writer, ",\"displayName\":", config->display_name);

    scb_write(&writer, ",\"aliases\":[");
    size_t list_start = writer.length;
    for (const char *const *alias = config->aliases; alias && *alias; alias++) {
        scb_write_string(&writer, writer.length == list_start ? "" : ",", *alias);
    }
    scb_write(&writer, "],\"endpointKind\":\"customFirmware\"");
    if (config->position != 0) {
        scb_write(&writer, ",\"position\":");
        scb_write_integer(&writer, config->position);
    }

    write_flag(&writer, ",\"capabilities\":{\"ghost\":", client->hooks.turn != NULL);
    write_flag(&writer, ",\"shell\":", client->hooks.play != NULL);
    write_flag(&writer, ",\"speaksAsItAnswers\":", config->speaks_as_it_answers);
    write_flag(&writer, ",\"listens\":", client->hooks.sounding != NULL);
    write_flag(&writer, ",\"sentences\":", config->sentences);
    scb_write(&writer, ",\"speechDelayMs\":");
    scb_write_integer(&writer, config->speech_delay_ms);
    scb_write(&writer, ",\"maxFrameBytes\":");
    scb_write_integer(&writer, SCB_FRAME_BYTES);
    scb_write(&writer, "}}}");
    return writer;
}

void scb_write_nonce(scb_writer *writer, const scb_client *client) {
    scb_write_hex(writer, (uint32_t)(client->config.nonce >> 32));
    scb_write_hex(writer, (uint32_t)client->config.nonce);
}
