package me.ryanhamshire.GriefPrevention;

public class GriefPrevention {
    public static GriefPrevention instance;
    public DataStore dataStore;
}
