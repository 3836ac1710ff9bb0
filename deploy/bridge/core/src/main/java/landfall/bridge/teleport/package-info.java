/** A request, from the command to the arrival. Start reading at {@code Trip}. */
package landfall.bridge.teleport;
