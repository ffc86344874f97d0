ramify_subfolders()
