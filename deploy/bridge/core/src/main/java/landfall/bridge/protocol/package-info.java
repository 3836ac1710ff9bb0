/** The bridge protocol's messages and their JSON. docs/protocol.md says what each field means. */
package landfall.bridge.protocol;
