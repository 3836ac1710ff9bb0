package com.sk89q.worldguard.protection.regions;

public abstract class RegionContainer {
    public abstract RegionQuery createQuery();
}
