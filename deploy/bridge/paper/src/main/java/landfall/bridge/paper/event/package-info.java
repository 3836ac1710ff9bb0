/** Bukkit events for other plugins. They keep working from one release to the next. */
package landfall.bridge.paper.event;
