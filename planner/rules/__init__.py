"""The domain, by topic. Every quantity is declared here once, for numpy and the workbook alike."""
