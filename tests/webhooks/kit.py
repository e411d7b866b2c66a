def new_webhook(manager, scope_id, name="alerts"):
    return manager.post(f"/scopes/{scope_id}/webhooks", name=name)
