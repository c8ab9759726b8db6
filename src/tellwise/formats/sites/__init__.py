"""One reader for each poker site, and the layouts that several share."""
