/** Reads the plugin's own files. What players may do is not here: it comes from the workers' config. */
package landfall.bridge.config;
