package com.sk89q.worldedit.util;

public class Location {
    /** Not in the real API. */
    public final org.bukkit.Location adapted;

    public Location(org.bukkit.Location adapted) {
        this.adapted = adapted;
    }
}
