/**
 * Talks to other plugins. Each plugin's types appear in one class alone, which is not loaded unless that plugin is
 * enabled.
 */
package landfall.bridge.paper.hook;
