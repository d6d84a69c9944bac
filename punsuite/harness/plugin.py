def manifests() -> list:
    return []
